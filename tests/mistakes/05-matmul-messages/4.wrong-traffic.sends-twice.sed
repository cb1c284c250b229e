# Broadcasts each panel of A twice.
s/^ *MPI_Bcast\(a_panel.*/&\n&/
