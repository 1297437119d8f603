// Prints the files that a worker takes to a node, a name and a path on each line, so that packages hold the same.
#include <iostream>

#include "engine/launch/bundle.h"

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: pitwall-list-engine WORKER");
  for (const auto& [name, path] : pitwall::filesOfEngine(argv[1])) std::cout << name << '\t' << path.string() << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
