# Right, with a one-dimensional launch.
s/const int column = (.*);/const int i = \1, column = i % width;/
s|const int row = .*|const int row = i / width;|
s|<<<grid, block>>>|<<<(width * height + 255) / 256, 256>>>|
