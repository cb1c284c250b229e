# The tag holds only the topic.
s/tag_of\(topic, s->rank\)/tag_of(topic, 0)/
