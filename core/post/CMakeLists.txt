pitwall_library(pitwall_post
  SOURCES
    figure_record.cpp footnotes.cpp live_values.cpp markdown.cpp post_command.cpp rivals.cpp scatter.cpp
    portable_views.cpp reruns.cpp
  PUBLIC pitwall_view
  PRIVATE CmarkGfm::CmarkGfm nlohmann_json::nlohmann_json)
