# Takes the fragment's number for its slot.
s/number % slots/number/
