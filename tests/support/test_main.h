#pragma once

#include <QCoreApplication>
#include <QTest>

// A folder's tests are one program, whose first argument chooses a file: "test_sets metrics [Qt Test's
// options]".

namespace apn::test {

bool addTest(const char* file, int (*run)(int, char**)) noexcept;

template <typename Test, typename Application>
int runTest(int argc, char** argv)
{
    const Application application(argc, argv);
    QCoreApplication::setAttribute(Qt::AA_Use96Dpi);
    Test test;
    return QTest::qExec(&test, argc, argv);
}

} // namespace apn::test

#define APN_TEST(Test, Application)                                                                          \
    [[maybe_unused]] const bool added##Test =                                                                \
        apn::test::addTest(__FILE__, apn::test::runTest<Test, Application>);
