#include "core/datasets/mat_file.h"

#include "core/files/file_io.h"

#include <QFile>

#include <matio.h>

#include <memory>
#include <numeric>
#include <span>

namespace apn {
namespace {

using MatVariable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

MatVariable readVariable(const QString& path, const char* name)
{
    const std::unique_ptr<mat_t, decltype(&Mat_Close)> file(
        Mat_Open(QFile::encodeName(path).constData(), MAT_ACC_RDONLY), Mat_Close);
    if (!file) {
        throw fileError(path, QFile::exists(path) ? QStringLiteral("this is not a MATLAB file")
                                                  : QStringLiteral("there is no such file"));
    }
    constexpr double mostValues = 50e6;
    if (const MatVariable header(Mat_VarReadInfo(file.get(), name), Mat_VarFree);
        header && header->dims != nullptr &&
        std::accumulate(header->dims, header->dims + header->rank, 1.0, [](double product, std::size_t size) {
            return product * static_cast<double>(size);
        }) > mostValues) {
        throw fileError(path, QStringLiteral("%1 is larger than the limit of 50 million values").arg(name));
    }
    Mat_Rewind(file.get());
    return {Mat_VarRead(file.get(), name), Mat_VarFree};
}

template <typename Stored>
std::vector<double> elements(const matvar_t& variable)
{
    const std::span values(static_cast<const Stored*>(variable.data), variable.nbytes / sizeof(Stored));
    return {values.begin(), values.end()};
}

QString textOf(const matvar_t* cell)
{
    if (cell == nullptr || cell->class_type != MAT_C_CHAR || cell->data == nullptr) {
        return {};
    }
    const auto bytes = static_cast<qsizetype>(cell->nbytes);
    return cell->data_size == 2 ? QString::fromUtf16(static_cast<const char16_t*>(cell->data), bytes / 2)
                                : QString::fromUtf8(static_cast<const char*>(cell->data), bytes);
}

} // namespace

std::vector<double> readMatNumbers(const QString& path, const char* name)
{
    const MatVariable variable = readVariable(path, name);
    if (!variable || variable->data == nullptr || variable->isComplex != 0) {
        return {};
    }
    switch (variable->class_type) {
    case MAT_C_DOUBLE:
        return elements<double>(*variable);
    case MAT_C_SINGLE:
        return elements<float>(*variable);
    case MAT_C_UINT8:
        return elements<std::uint8_t>(*variable);
    case MAT_C_INT16:
    case MAT_C_UINT16:
        return elements<std::uint16_t>(*variable);
    case MAT_C_INT32:
    case MAT_C_UINT32:
        return elements<std::uint32_t>(*variable);
    case MAT_C_INT64:
    case MAT_C_UINT64:
        return elements<std::uint64_t>(*variable);
    default:
        return {};
    }
}

QStringList readMatStrings(const QString& path, const char* name)
{
    const MatVariable variable = readVariable(path, name);
    QStringList strings;
    if (variable && variable->class_type == MAT_C_CELL && variable->data != nullptr) {
        for (const matvar_t* cell :
             std::span(static_cast<matvar_t**>(variable->data), variable->nbytes / sizeof(matvar_t*))) {
            strings.append(textOf(cell));
        }
    }
    return strings;
}

} // namespace apn
