// Compares a device with the CPU, or times it, on a backbone that check.py writes. It needs no Qt.
//
//   check_network DEVICE [check|time BACKBONE IMAGES]

#include "core/network/graph/backbone_graph.h"
#include "tests/gpu/checks.h"

using namespace apn;
using namespace apn::test;

int main(int argc, char** argv)
{
    try {
        tuneProcess();
        std::cout << std::unitbuf;
        const std::vector<std::string> arguments(argv, argv + argc);
        Device device = selectDevice(arguments.at(1));
        device.cpuPath = CpuPath::Plain;
        if (arguments.size() == 2) {
            std::cout << describe(device) << '\n';
            return 0;
        }
        const Photos photos(arguments.at(4));
        const Model model = readModel(arguments.at(3), photos);
        if (arguments.at(2) == "time") {
            timeScoring(model, photos, device);
            return 0;
        }
        const bool tunable = graphOf(model.embeddedBackbone, {}).canBeFineTuned;
        return allOf({checkScoring(model, photos, device), checkSharing(model, photos, device),
                      !device.cudaIndex || checkFailedGraph(model, photos, device),
                      checkHeadTraining(model, photos, device), checkDiscovery(model, photos, device),
                      !tunable || checkFineTuning(model, photos, device)})
                   ? 0
                   : 1;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
