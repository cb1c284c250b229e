# Broadcasts from rank 0, whoever has the data.
/UCC_COLL_TYPE_BCAST/,/root/s/\.root = root/.root = 0/
