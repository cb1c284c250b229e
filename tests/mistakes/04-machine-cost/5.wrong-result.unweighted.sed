# Fits the absolute errors.
s|1 / \(t \* t\)|1|
