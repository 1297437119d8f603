add_library(pitwall_posts INTERFACE)
