target_sources(pitwall_ui PRIVATE share_actions.cpp)
