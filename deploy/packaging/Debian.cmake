# CPack makes a .deb of each part. The libraries that they need are read from the programs.
set(THRONG_MAINTAINER "The Throng project" CACHE STRING "Who the packages say made them")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT ${THRONG_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Simulator of the people and traffic of a city")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_THRONG_PACKAGE_NAME throng)
set(CPACK_DEBIAN_THRONG_DESCRIPTION "Runs, steers, measures and exports. It needs no OpenGL.")
set(CPACK_DEBIAN_THRONG_PACKAGE_DEPENDS openmpi-bin)
set(CPACK_DEBIAN_THRONG_PACKAGE_SUGGESTS "throng-viewer, bash-completion")

set(CPACK_DEBIAN_VIEWER_PACKAGE_NAME throng-viewer)
set(CPACK_DEBIAN_VIEWER_DESCRIPTION "The 3D viewer, the studio, and the reader of 3D scenes.")
set(CPACK_DEBIAN_VIEWER_PACKAGE_DEPENDS "throng (= ${PROJECT_VERSION}), fonts-dejavu-core")
set(CPACK_DEBIAN_VIEWER_PACKAGE_RECOMMENDS "fonts-wqy-microhei, libgl1-mesa-dri, xvfb")

set(CPACK_DEBIAN_DEV_PACKAGE_NAME throng-dev)
set(CPACK_DEBIAN_DEV_DESCRIPTION "The headers and static libraries of agentlib, for CMake.")
string(JOIN ", " CPACK_DEBIAN_DEV_PACKAGE_DEPENDS
       libboost-dev libfmt-dev libgeographiclib-dev libhwy-dev liblua5.4-dev libtbb-dev
       libtomlplusplus-dev libutf8proc-dev libxxhash-dev libzstd-dev nlohmann-json3-dev pkg-config)

include(CPack)
