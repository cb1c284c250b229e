# Maps a length in floats.
s/length = n \* sizeof\(float\)/length = n/
