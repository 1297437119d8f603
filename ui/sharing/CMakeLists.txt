target_sources(pitwall_ui PRIVATE share_actions.cpp share_dialog.cpp)
