#include "core/network/onnx/onnx_file.h"

#include "core/base/error.h"

#include <onnx_fields.pb.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <functional>
#include <limits>
#include <map>

namespace apn {
namespace {

constexpr std::uintmax_t mostOnnxBytes = std::numeric_limits<int>::max();

/// Visits every tensor of a file, and refuses operators that are neither standard nor made of standard ones.
class Walk
{
public:
    Walk(fields::File& file, std::function<void(fields::Tensor&)> onExternal)
        : m_file(&file)
        , m_onExternal(std::move(onExternal))
    {
    }

    void run() const
    {
        m_file->clear_training();
        visit(*m_file->mutable_graph());
        for (fields::Function& function : *m_file->mutable_functions()) {
            visitAll(function.mutable_nodes());
            visitAll(function.mutable_defaults());
        }
    }

private:
    // NOLINTBEGIN(misc-no-recursion): graphs nest, and the parser limits how deeply
    void visitAll(auto* parts) const
    {
        for (auto& part : *parts) {
            visit(part);
        }
    }

    void visit(fields::Tensor& tensor) const
    {
        if (tensor.data_location() != 0) {
            m_onExternal(tensor);
        }
        tensor.clear_external_data();
        tensor.clear_data_location();
    }

    void visit(fields::SparseTensor& tensor) const
    {
        visit(*tensor.mutable_values());
        visit(*tensor.mutable_indices());
    }

    void visit(fields::Attribute& attribute) const
    {
        if (attribute.has_tensor()) {
            visit(*attribute.mutable_tensor());
        }
        if (attribute.has_graph()) {
            visit(*attribute.mutable_graph());
        }
        if (attribute.has_sparse_tensor()) {
            visit(*attribute.mutable_sparse_tensor());
        }
        visitAll(attribute.mutable_tensors());
        visitAll(attribute.mutable_graphs());
        visitAll(attribute.mutable_sparse_tensors());
    }

    void visit(fields::Node& node) const
    {
        const auto defines = [&](const fields::Function& function) {
            return function.domain() == node.domain() && function.name() == node.operation() &&
                   !node.domain().starts_with("com.microsoft");
        };
        if (!node.domain().empty() && node.domain() != "ai.onnx" &&
            std::ranges::none_of(m_file->functions(), defines)) {
            throw Error({},
                        "the network uses the custom operator " + node.domain() + "." + node.operation() +
                            ", and none is ever loaded",
                        "Export it with standard operators alone, and before any runtime has optimised it.");
        }
        visitAll(node.mutable_attributes());
    }

    void visit(fields::Graph& graph) const
    {
        visitAll(graph.mutable_nodes());
        visitAll(graph.mutable_initialisers());
        visitAll(graph.mutable_sparse_initialisers());
    }
    // NOLINTEND(misc-no-recursion)

    fields::File* m_file;
    std::function<void(fields::Tensor&)> m_onExternal;
};

fields::File parsedWith(std::string_view bytes, const std::function<void(fields::Tensor&)>& onExternal)
{
    fields::File file;
    if (bytes.size() > mostOnnxBytes || !file.ParseFromString(bytes) || file.graph().nodes().empty() ||
        file.graph().outputs().empty()) {
        throw Error({}, "this is not a whole ONNX file", "Export or download it again.");
    }
    Walk(file, onExternal).run();
    return file;
}

/// `room` is how many more bytes the file may take.
void bringInside(fields::Tensor& tensor, const std::filesystem::path& folder, std::uintmax_t& room)
{
    std::map<std::string, std::string> entries;
    for (const fields::Pair& pair : tensor.external_data()) {
        entries[pair.key()] = pair.value();
    }
    const std::string named = "its weights are in the file " + entries["location"];
    std::error_code fault;
    // With links followed, since one could lead out of the folder.
    const std::filesystem::path home = std::filesystem::weakly_canonical(folder, fault);
    const std::filesystem::path path = std::filesystem::weakly_canonical(home / entries["location"], fault);
    if (home.empty() || std::ranges::mismatch(home, path).in1 != home.end()) {
        throw Error({}, named + ", which is outside its own folder and so is not read",
                    "Export it with its weights beside it.");
    }
    const std::uintmax_t size = std::filesystem::file_size(path, fault);
    if (fault) {
        throw Error({}, named + ", which cannot be read", "Put that file beside it.");
    }
    const auto number = [&](const char* key, std::uintmax_t otherwise) {
        const std::string& text = entries[key];
        std::from_chars(text.data(), std::to_address(text.end()), otherwise);
        return otherwise;
    };
    const std::uintmax_t offset = number("offset", 0);
    const std::uintmax_t length = number("length", size - offset);
    if (length > room && offset <= size && length <= size - offset) {
        throw Error({}, "the network is larger than the limit of 2 GiB");
    }
    std::string values(offset <= size && length <= size - offset ? length : 0, '\0');
    if (!std::ifstream(path, std::ios::binary)
             .seekg(static_cast<std::streamoff>(offset))
             .read(values.data(), std::ssize(values)) ||
        values.size() != length) {
        throw Error({}, named + ", which is cut short or cannot be read", "Export or download it again.");
    }
    room -= length;
    tensor.set_raw_data(std::move(values));
}

} // namespace

std::string selfContainedOnnx(std::string_view bytes, const std::filesystem::path& folder)
{
    std::uintmax_t room = mostOnnxBytes - std::min<std::uintmax_t>(bytes.size(), mostOnnxBytes);
    return parsedWith(bytes, [&](fields::Tensor& tensor) { bringInside(tensor, folder, room); })
        .SerializeAsString();
}

fields::File parseOnnx(std::string_view bytes)
{
    fields::File file = parsedWith(bytes, [](const fields::Tensor&) {
        throw Error({}, "the network names another file, which is not read");
    });
    file.clear_metadata(); // the runtime can be told to take settings from there
    return file;
}

} // namespace apn
