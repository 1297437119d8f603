target_sources(pitwall_ui PRIVATE brand_actions.cpp)
target_sources(pitwall_ui_charts PRIVATE ../charts/brand_art.cpp)
