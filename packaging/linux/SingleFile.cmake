# After CPack has made the archive: joins it to the program that unpacks it. See app/unpack_main.cpp.

if(CPACK_GENERATOR STREQUAL "TXZ")
    file(SIZE "${CPACK_PACKAGE_FILES}" bytes)
    string(LENGTH "${bytes}" digits)
    math(EXPR lacking "20 - ${digits}")
    string(REPEAT 0 ${lacking} zeros)
    set(single "${CPACK_PACKAGE_DIRECTORY}/${CPACK_PACKAGE_FILE_NAME}.run")
    execute_process(COMMAND "${CMAKE_COMMAND}" -E cat "${CPACK_PUPIL_HEAD}" "${CPACK_PACKAGE_FILES}" OUTPUT_FILE "${single}"
        COMMAND_ERROR_IS_FATAL ANY)
    file(MD5 "${CPACK_PACKAGE_FILES}" name)
    file(APPEND "${single}" "${name}${zeros}${bytes}")
    file(CHMOD "${single}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endif()
