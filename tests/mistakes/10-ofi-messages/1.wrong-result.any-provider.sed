# Names no provider.
/prov_name/d
