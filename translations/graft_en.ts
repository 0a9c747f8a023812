<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="en">
<context>
    <name>Graft</name>
    <message numerus="yes">
        <source>%n model(s)</source>
        <translation>
            <numerusform>%n model</numerusform>
            <numerusform>%n models</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n tool(s)</source>
        <translation>
            <numerusform>%n tool</numerusform>
            <numerusform>%n tools</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%1 of %n tool(s)</source>
        <translation>
            <numerusform>%1 of %n tool</numerusform>
            <numerusform>%1 of %n tools</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n line(s)</source>
        <translation>
            <numerusform>%n line</numerusform>
            <numerusform>%n lines</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n file(s)</source>
        <translation>
            <numerusform>%n file</numerusform>
            <numerusform>%n files</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n call(s)</source>
        <translation>
            <numerusform>%n call</numerusform>
            <numerusform>%n calls</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n match(es)</source>
        <translation>
            <numerusform>%n match</numerusform>
            <numerusform>%n matches</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Show %n more lines</source>
        <translation>
            <numerusform>Show %n more line</numerusform>
            <numerusform>Show %n more lines</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n more file(s) are not listed.</source>
        <translation>
            <numerusform>%n more file is not listed.</numerusform>
            <numerusform>%n more files are not listed.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n attachment(s) will be sent with it.</source>
        <translation>
            <numerusform>%n attachment will be sent with it.</numerusform>
            <numerusform>%n attachments will be sent with it.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Also overwrite %n file(s) that you or someone else may have changed</source>
        <translation>
            <numerusform>Also overwrite %n file that you or someone else may have changed</numerusform>
            <numerusform>Also overwrite %n files that you or someone else may have changed</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Restored %n file(s).</source>
        <translation>
            <numerusform>Restored %n file.</numerusform>
            <numerusform>Restored %n files.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Skipped %n file(s).</source>
        <translation>
            <numerusform>Skipped %n file.</numerusform>
            <numerusform>Skipped %n files.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Show %n more</source>
        <translation>
            <numerusform>Show %n more</numerusform>
            <numerusform>Show %n more</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n installed</source>
        <translation>
            <numerusform>%n installed</numerusform>
            <numerusform>%n installed</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n result(s)</source>
        <translation>
            <numerusform>%n result</numerusform>
            <numerusform>%n results</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>About %Ln token(s) of the section that lists skills</source>
        <translation>
            <numerusform>About %Ln token of the section that lists skills</numerusform>
            <numerusform>About %Ln tokens of the section that lists skills</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>About %Ln token(s) in each request</source>
        <translation>
            <numerusform>About %Ln token in each request</numerusform>
            <numerusform>About %Ln tokens in each request</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>With the preset %1, tools and prompt take about %Ln token(s) of each request.</source>
        <translation>
            <numerusform>With the preset %1, tools and prompt take about %Ln token of each request.</numerusform>
            <numerusform>With the preset %1, tools and prompt take about %Ln tokens of each request.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Its %n version(s) go for good. Packages that you saved from it stay.</source>
        <translation>
            <numerusform>Its only version goes for good. Packages that you saved from it stay.</numerusform>
            <numerusform>Its %n versions go for good. Packages that you saved from it stay.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>connected, with %n tool(s)</source>
        <translation>
            <numerusform>connected, with %n tool</numerusform>
            <numerusform>connected, with %n tools</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%1 of %n model(s)</source>
        <translation>
            <numerusform>%1 of %n model</numerusform>
            <numerusform>%1 of %n models</numerusform>
        </translation>
    </message>
</context>
</TS>
