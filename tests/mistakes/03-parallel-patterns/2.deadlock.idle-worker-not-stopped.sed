# Forgets the workers for which there is no first row.
s/worker < size;/worker < size \&\& next < rows;/
