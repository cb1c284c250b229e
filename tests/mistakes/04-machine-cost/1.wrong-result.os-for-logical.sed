# Gives the system's number for the package.
s/object->logical_index/object->os_index/
