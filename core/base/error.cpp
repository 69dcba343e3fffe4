#include "core/base/error.h"

#include <utility>

namespace apn {
namespace {

std::string sentence(const std::string& file, const std::string& cause, const std::string& advice)
{
    return (file.empty() ? "" : file + ": ") + cause + "." + (advice.empty() ? "" : " " + advice);
}

} // namespace

Error::Error(std::string file, std::string cause, std::string advice)
    : std::runtime_error(sentence(file, cause, advice))
    , m_file(std::move(file))
    , m_cause(std::move(cause))
    , m_advice(std::move(advice))
{
}

Error Error::inFile(std::string file) const
{
    return {std::move(file), m_cause, m_advice};
}

} // namespace apn
