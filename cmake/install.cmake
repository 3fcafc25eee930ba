# What `cmake --install` puts under its prefix. The Debian package adds a service to the same files.
include(GNUInstallDirs)

set(manual ${PROJECT_BINARY_DIR}/winnow.1)
set(manual_sources ${PROJECT_SOURCE_DIR}/packaging/manual)
add_custom_command(
  OUTPUT ${manual}
  COMMAND ${manual_sources}/write.sh $<TARGET_FILE:winnow> ${manual}
  DEPENDS winnow ${manual_sources}/write.sh ${manual_sources}/command.awk ${manual_sources}/winnow.1.in
  COMMENT "Writing the man page"
  VERBATIM)
add_custom_target(winnow_manual ALL DEPENDS ${manual})

install(TARGETS winnow)
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completion.bash
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME winnow)
install(FILES docker/prometheus/alerts.yaml docker/grafana/dashboards/winnow.json
  DESTINATION ${CMAKE_INSTALL_DATADIR}/winnow)
install(FILES spark/winnow_spark.py spark/example_job.py
  DESTINATION ${CMAKE_INSTALL_DATADIR}/winnow/spark)

# These keep the places that they have in the source, so that the pages' links hold.
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN node_modules EXCLUDE PATTERN ".*" EXCLUDE)
install(FILES config/winnow.example.yaml DESTINATION ${CMAKE_INSTALL_DOCDIR}/config)
