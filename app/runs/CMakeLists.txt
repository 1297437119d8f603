pitwall_library(pitwall_runs
  SOURCES
    batch_logs.cpp cleanup.cpp job_runs.cpp
    nccl_report.cpp node_check.cpp nodes.cpp privacy.cpp recipe.cpp recipe_file.cpp
    run_fetch.cpp run_follower.cpp run_logs.cpp run_notices.cpp run_result.cpp run_starter.cpp run_system.cpp
    run_tail.cpp slurm_request.cpp text_shards.cpp
    last_choices.cpp run_command.cpp run_draft.cpp run_fields.cpp run_forecast.cpp run_questions.cpp run_summary.cpp
    field_wording.cpp run_views.cpp run_standing.cpp
  PUBLIC pitwall_launch pitwall_services
  PRIVATE tomlplusplus::tomlplusplus)
