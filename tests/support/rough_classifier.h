#pragma once

#include "core/model_files/classifiers.h"

namespace apn::test {

/// Stands for integers on any processor and with any model. Its estimates' confidences are too high by
/// `error`.
class RoughClassifier final : public Classifier
{
public:
    RoughClassifier(std::shared_ptr<const Model> source, float error)
        : Classifier(source)
        , m_exact(openClassifier(std::move(source)))
        , m_error(error)
    {
    }

    std::string architecture() const override { return m_exact->architecture(); }
    Capabilities capabilities() const override { return m_exact->capabilities(); }

    std::vector<ClassifierOutput> run(std::span<const RgbImage> crops, Detail detail) override
    {
        std::vector<ClassifierOutput> outputs = m_exact->run(crops, detail);
        for (ClassifierOutput& output :
             std::span(outputs).first(detail == Detail::Estimates ? outputs.size() : 0)) {
            output.arithmetic = Arithmetic::Int8;
            for (float& cosine : output.similarities.values) {
                cosine += 2 * m_error;
            }
        }
        return outputs;
    }

private:
    std::unique_ptr<Classifier> m_exact;
    float m_error;
};

} // namespace apn::test
