# Before the disk image is made. Apple silicon runs no unsigned code; an ad hoc signature needs no account.

file(GLOB_RECURSE apps LIST_DIRECTORIES ON "${CPACK_TEMPORARY_DIRECTORY}/*")
list(FILTER apps INCLUDE REGEX "/Pupil\\.app$")
file(GLOB_RECURSE libraries "${apps}/*.dylib" "${apps}/*.so")
execute_process(COMMAND codesign --force --sign - ${libraries} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND codesign --force --deep --sign - "${apps}" COMMAND_ERROR_IS_FATAL ANY)
