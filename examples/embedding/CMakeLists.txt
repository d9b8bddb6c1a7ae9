# A project of its own, which uses an installed Throng. See docs/install.md.
cmake_minimum_required(VERSION 3.25)
project(Circle LANGUAGES CXX)

find_package(Throng 0.1 REQUIRED)

add_executable(circle circle.cpp)
target_link_libraries(circle PRIVATE Throng::agentlib)
