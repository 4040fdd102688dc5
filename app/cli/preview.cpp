#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/setting_flags.h"
#include "core/dataset/pixels.h"
#include "core/imaging/decode.h"
#include "core/imaging/pipeline.h"
#include "core/imaging/stack_part.h"
#include "core/output/output_kind.h"
#include "core/vision/image_settings.h"

namespace pupil::cli {

Action previewCommand(CLI::App& app) {
    struct Flags {
        QString image;
        QString out;
        quint32 seed = 0;
        DataOptions pixels;
    };
    const auto flags = std::make_shared<Flags>();
    addText(app, "IMAGE", flags->image, "An image")->required();
    addText(app, "--out", flags->out, "The PNG to write; without --size, the whole image as it is decoded")
        ->required();
    addPixelFlags(app, flags->pixels);
    app.add_option("--seed", flags->seed, "Decides the random changes");

    const auto request = addSettingFlags(app, {"size", "height", "resize", "region", "augment"});
    return [flags, request](Console& console) -> Summary {
        const Settings settings = request->over();
        const auto input = settings.part<ImageSettings>();
        Dataset alone;
        alone.exposure = flags->pixels.over({}).exposure;
        alone.items = {{.depth = surveyImage(flags->image, 1, alone.exposure.stack).depth}};
        alone.exposure = exposureFor(alone);
        if (const auto lack = lackOfChannels(alone)) {
            throw lack->about(flags->image);
        }
        console.warn(pixelWarnings(alone));
        if (const QString view = stackViewText(alone);
            !view.isEmpty() && withoutPart(flags->image) == flags->image) {
            console.say(view);
        }
        cv::Mat pixels;
        if (input.size) {
            const Pipeline pipeline({.size = *input.size,
                                     .resize = input.resize.value_or(Resize::Squish),
                                     .height = input.height.value_or(0),
                                     .region = input.region,
                                     .exposure = alone.exposure},
                                    settings.part<AugmentSettings>().orUsual());
            pixels = pipeline.render(pipeline.presize(flags->image), sampleRandom(flags->seed, 0, 0));
        } else {
            const Image image = decodeImage(flags->image, 0, alone.exposure);
            pixels = image.cut(regionIn(input.region, image.fullSize));
        }
        saveImage(pixels, flags->out);
        markImage(flags->out, OutputKind::Preview);
        return {.json = {{"path", flags->out}, {"width", pixels.cols}, {"height", pixels.rows}},
                .lines = {fill(tr("Saved %1 (%2 x %3)."), flags->out, pixels.cols, pixels.rows)}};
    };
}

} // namespace pupil::cli
