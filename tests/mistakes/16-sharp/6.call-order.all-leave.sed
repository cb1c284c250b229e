# Leaves without having joined.
s/joined && !all_joined/!all_joined/
