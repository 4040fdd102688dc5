# The flags of PUPIL_SANITIZE, for all targets. Qt, LibTorch and OpenCV are not built with them.

if(PUPIL_SANITIZE STREQUAL "address")
    # One build serves the tests and the fuzzer, which needs to know the branches that are taken.
    add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
        -fno-sanitize-coverage=stack-depth,trace-cmp)
    add_link_options(-fsanitize=address,undefined)
    set(PUPIL_WITHOUT_COVERAGE -fno-sanitize=fuzzer-no-link)
elseif(PUPIL_SANITIZE STREQUAL "thread")
    add_compile_options(-fsanitize=thread)
    add_link_options(-fsanitize=thread)
elseif(PUPIL_SANITIZE)
    message(FATAL_ERROR "PUPIL_SANITIZE is address or thread, and not ${PUPIL_SANITIZE}.")
endif()
if(PUPIL_SANITIZE)
    # GCC built the libraries, and names some templates as Clang 17 did.
    add_compile_options(-O1 -gline-tables-only -fno-omit-frame-pointer -fclang-abi-compat=17)
endif()
