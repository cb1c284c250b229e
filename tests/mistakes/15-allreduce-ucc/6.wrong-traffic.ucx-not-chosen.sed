# Mends only the collectives.
/"OMPI_MCA_pml",/d
