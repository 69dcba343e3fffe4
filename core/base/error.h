#pragma once

#include <stdexcept>
#include <string>

namespace apn {

/// A failure that the user can act on. Thrown anywhere in core, caught at the job or command boundary.
/// All text is UTF-8 and plain. what() reads "file: cause. Advice."
class Error : public std::runtime_error
{
public:
    /// `file` and `advice` may be empty. `cause` starts in lower case and has no full stop.
    Error(std::string file, std::string cause, std::string advice = {});

    const std::string& file() const { return m_file; }
    const std::string& cause() const { return m_cause; }
    const std::string& advice() const { return m_advice; }

    /// The same failure, for a caller that knows which file it came from.
    Error inFile(std::string file) const;

private:
    std::string m_file;
    std::string m_cause;
    std::string m_advice;
};

} // namespace apn
