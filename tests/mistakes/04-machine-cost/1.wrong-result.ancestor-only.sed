# Looks no higher than the common ancestor.
/while \(object != NULL/{n;s/object->parent/NULL/}
