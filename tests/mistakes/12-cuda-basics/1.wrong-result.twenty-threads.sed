# Two blocks of ten: every greeting comes twice.
s/<<<1, 10>>>/<<<2, 10>>>/
