# Takes 0 for a mask that ignores nothing.
s/tag, EVERY_BIT/tag, 0/
