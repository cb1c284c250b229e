# Any fixed order will do.
s/for \(int place = 0.*/for (int place = node->child_count - 1; place >= 0; place--)/
