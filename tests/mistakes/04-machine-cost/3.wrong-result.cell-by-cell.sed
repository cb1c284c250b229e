# Deals single cells, so that every thread uses every page.
s/schedule\(static\)/schedule(static, 1)/
