#include "tests/support/test_main.h"

#include <filesystem>
#include <iostream>

namespace {

auto& testsByFile()
{
    static std::map<std::string, int (*)(int, char**)> tests;
    return tests;
}

} // namespace

bool apn::test::addTest(const char* file, int (*run)(int, char**)) noexcept
{
    return testsByFile()
        .emplace(std::filesystem::path(file).stem().string().substr(sizeof("test")), run)
        .second;
}

int main(int argc, char** argv)
{
    if (const auto test = testsByFile().find(argc > 1 ? argv[1] : ""); test != testsByFile().end()) {
        argv[1] = argv[0];
        return test->second(argc - 1, argv + 1);
    }
    std::cerr << "The first argument is one of:\n";
    for (const auto& [name, run] : testsByFile()) {
        std::cerr << "  " << name << '\n';
    }
    return 2;
}
