# Right, with a tree for each of the four loads.
/if \(i < n\)/d
s/mine \+= in\[i\]/mine += simple_block_sum(i < n ? in[i] : 0)/
s/total = simple_block_sum\(mine\)/total = mine/
