#include "core/pipeline/explaining/explainer.h"

#include "core/pipeline/models/backbone_source.h"

namespace apn {
namespace {

Network makeNetwork(const Model& model, const Device& device, const Job& job)
{
    if (model.hubBackbone) {
        return {obtainBackbone(*model.hubBackbone, job), model.preprocessing, model.heads, device};
    }
    return {model.embeddedBackbone, model.preprocessing, model.heads, device};
}

} // namespace

Explainer::Explainer(std::shared_ptr<const Model> model, const Device& device, const Job& job)
    : m_model(std::move(model))
    , m_network(makeNetwork(*m_model, device, job))
{
}

Explanation Explainer::explain(const RgbImage& photo)
{
    const RgbImage crop = cropImage(photo, m_model->preprocessing);
    return apn::explain(m_network.run({&crop, 1}).front(), *m_model,
                        cropGeometry(photo.size, m_model->preprocessing));
}

DeletionCheck Explainer::checkDeletion(const RgbImage& photo)
{
    return apn::checkDeletion(cropImage(photo, m_model->preprocessing), *m_model, runner());
}

Array Explainer::features(const RgbImage& photo)
{
    return m_network.features(cropImage(photo, m_model->preprocessing));
}

} // namespace apn
