target_sources(pitwall_ui PRIVATE
  new_post_dialog.cpp post_actions.cpp post_document.cpp post_editor.cpp post_export_dialog.cpp post_pdf.cpp
  post_preview.cpp posts_client.cpp posts_page.cpp value_dialog.cpp)
target_link_libraries(pitwall_ui PUBLIC pitwall_posts)
