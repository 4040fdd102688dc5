#include "tests/support/recordings.h"

#include "tests/support/specimens.h"

#include <QFile>

#include <tiffio.h>

namespace pupil::test {

QString putRecording(const Folder& folder, const QString& path, const QList<Series>& series,
                     const std::vector<cv::Mat>& planes) {
    const cv::Size size = planes.front().size();
    QString xml = R"(<?xml version="1.0"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06">)";
    for (int first = 0; const Series& one : series) {
        xml += fill(
            R"(<Image ID="Image:%1"><Pixels ID="Pixels:%1" DimensionOrder="XYZTC" Type="uint8" SizeC="1" )"
            R"(SizeX="%2" SizeY="%3" SizeZ="%4" SizeT="%5"><Channel ID="Channel:%1:0" SamplesPerPixel="1"/>)"
            R"(<TiffData IFD="%1" PlaneCount="%6"/></Pixels></Image>)",
            first, size.width, size.height, one.z, one.t, one.z * one.t);
        first += one.z * one.t;
    }
    const QString file = folder.put(path, QByteArray());
    TIFF* tiff = TIFFOpen(QFile::encodeName(file).constData(), "w");
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, (xml + "</OME>").toUtf8().constData());
    for (const cv::Mat& plane : planes) {
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, size.width);
        TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, size.height);
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8);
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        TIFFWriteEncodedStrip(tiff, 0, plane.data, size.area());
        TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
    return file;
}

QString putSlices(const Folder& folder, const QString& path, int mean, int seed) {
    std::vector<cv::Mat> planes(3);
    for (int z = 0; z < 3; ++z) {
        planes[z] = readings({32, 32}, CV_8U, mean + 20 * z, 4, 3 * seed + z);
    }
    return putRecording(folder, path, {{.z = 3}}, planes);
}

} // namespace pupil::test
