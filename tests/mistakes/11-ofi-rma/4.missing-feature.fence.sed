# Uses a fence, which this endpoint does not have.
s/FI_DELIVERY_COMPLETE/FI_FENCE/
