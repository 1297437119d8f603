target_sources(pitwall_ui_charts PRIVATE ../charts/brand_art.cpp)
target_sources(pitwall_ui PRIVATE brand_actions.cpp brand_dialog.cpp brand_form.cpp brand_preview.cpp palette_field.cpp)
