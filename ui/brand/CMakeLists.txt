target_sources(pitwall_ui PRIVATE brand_actions.cpp)
