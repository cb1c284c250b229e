# Divides by the number of samples.
s|wm\) / w,|wm) / count,|
