#include "core/network/onnx/onnx_session.h"

#include "core/base/error.h"

#include <onnx_fields.pb.h>
#include <onnxruntime/core/session/onnxruntime_cxx_api.h>

#include <span>

namespace apn {
namespace {

auto withOnnxErrors(const auto& operation)
{
    try {
        return operation();
    } catch (const Ort::Exception& error) {
        const std::string text = error.what();
        throw Error({}, "ONNX Runtime cannot run the network (" + text.substr(0, text.find('\n')) + ")",
                    "Check that --size is the size that it was exported for.");
    }
}

const Ort::Env& onnxEnvironment()
{
    static const Ort::Env environment = [] {
        Ort::Env made(ORT_LOGGING_LEVEL_FATAL);
        made.DisableTelemetryEvents();
        return made;
    }();
    return environment;
}

Array arrayOf(const Ort::Value& value)
{
    if (!value.IsTensor() ||
        value.GetTensorTypeAndShapeInfo().GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT) {
        return {};
    }
    const std::span values(value.GetTensorData<float>(), value.GetTensorTypeAndShapeInfo().GetElementCount());
    return {.shape = value.GetTensorTypeAndShapeInfo().GetShape(), .values = {values.begin(), values.end()}};
}

} // namespace

OnnxSession::OnnxSession(const fields::File& file, int threads, bool optimised)
    : m_session(withOnnxErrors([&] {
        const Ort::Env& environment = onnxEnvironment();
        Ort::SessionOptions options;
        options.SetIntraOpNumThreads(threads)
            .SetGraphOptimizationLevel(optimised ? ORT_ENABLE_ALL : ORT_DISABLE_ALL)
            .AddConfigEntry("session.load_model_format", "ONNX")
            .AddConfigEntry("session.force_spinning_stop", "1"); // decoding needs the cores between images
        const std::string bytes = file.SerializeAsString();
        auto session = std::make_shared<Ort::Session>(environment, bytes.data(), bytes.size(), options);
        if (session->GetInputCount() != 1 || session->GetInputTypeInfo(0).GetONNXType() != ONNX_TYPE_TENSOR ||
            session->GetInputTypeInfo(0).GetTensorTypeAndShapeInfo().GetElementType() !=
                ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT) {
            throw Error({}, "the network does not take one tensor of float32 as its only input",
                        "Export it in single precision, from the normalised image on.");
        }
        return session;
    }))
{
}

std::vector<std::int64_t> OnnxSession::inputShape() const
{
    return m_session->GetInputTypeInfo(0).GetTensorTypeAndShapeInfo().GetShape();
}

std::vector<Array> OnnxSession::run(const Array& input) const
{
    return withOnnxErrors([&] {
        Ort::Value tensor = Ort::Value::CreateTensor<float>(Ort::AllocatorWithDefaultOptions(),
                                                            input.shape.data(), input.shape.size());
        std::ranges::copy(input.values, tensor.GetTensorMutableData<float>());
        const std::vector<std::string> outputNames = m_session->GetOutputNames();
        std::vector<const char*> names(outputNames.size());
        std::ranges::transform(outputNames, names.begin(),
                               [](const std::string& name) { return name.c_str(); });
        const std::vector<Ort::Value> values =
            m_session->Run(Ort::RunOptions(), std::array{m_session->GetInputNames().front().c_str()}.data(),
                           &tensor, 1, names.data(), names.size());
        std::vector<Array> outputs(values.size());
        std::ranges::transform(values, outputs.begin(), arrayOf);
        return outputs;
    });
}

} // namespace apn
