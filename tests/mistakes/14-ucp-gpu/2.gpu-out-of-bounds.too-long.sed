# Maps more than was allocated.
s/length = n \* sizeof\(float\)/length = n * sizeof(double)/
