# PUPIL_APP_ID names Pupil to the desktop. It must lie in a domain that the publisher holds, so it is taken from
# where the repository is hosted. Any other build gets one under home.arpa, which is reserved for local use.

if(NOT PUPIL_APP_ID)
    execute_process(COMMAND git remote get-url origin WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
        OUTPUT_VARIABLE origin ERROR_QUIET)
    set(PUPIL_APP_ID arpa.home.Pupil)
    if(origin MATCHES "(github|gitlab)\\.com[:/]([A-Za-z0-9_-]+)/")
        string(TOLOWER "${CMAKE_MATCH_2}" owner)
        if(NOT APPLE) # Apple's ids may have hyphens, and no underscores.
            string(MAKE_C_IDENTIFIER "${owner}" owner)
        endif()
        set(PUPIL_APP_ID "io.${CMAKE_MATCH_1}.${owner}.Pupil")
    endif()
endif()
