# Takes the size of the pointer for the length.
s/copy.bytes = malloc/copy.length = sizeof address; &/
