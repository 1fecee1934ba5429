import { OperatorError, codeOf, messageOf } from '../platform/problems.js';

/** @import { Config } from '../app/config.js' */

/** @type {(port: number, setting: string, uri: string) => (error: unknown) => never} */
const refusal = (port, setting, uri) => (error) => {
  const cause = codeOf(error) === 'EADDRINUSE' ? 'it is already in use' : messageOf(error);
  throw new OperatorError(
    `The mock cannot listen on port ${port}: ${cause}. Set ${setting} to another, or ${uri} to use a mock that is running.`,
  );
};

/**
 * Starts the bundled mock of each network that the settings leave to be simulated.
 * @param {Config} settings
 * @param {() => number} [now]
 * @returns with the `config` that points at them
 */
export async function startMocks(settings, now) {
  const { mockPort, mockInstagramPort } = settings;
  const { startMock: startYouTube } = await import('../../mock-youtube/server.js');
  // The service keeps to DAILY_QUOTA itself, and that may be set above the mock's default.
  const youtube = await startYouTube({ port: mockPort, now, dailyQuota: Infinity }).catch(
    refusal(mockPort, 'MOCK_PORT', 'YOUTUBE_URI'),
  );
  const { startMock: startInstagram } = await import('../../mock-instagram/server.js');
  const instagram = settings.instagram
    ? null
    : await startInstagram({ port: mockInstagramPort, now }).catch(async (error) => {
        await youtube.close();
        return refusal(mockInstagramPort, 'MOCK_INSTAGRAM_PORT', 'INSTAGRAM_URI')(error);
      });
  const simulated = instagram && { uri: instagram.uri, token: 'simulated-token', accountId: '1' };
  return {
    youtube: youtube.control,
    instagram: instagram?.control,
    config: { ...settings, youtubeUri: youtube.uri, instagram: settings.instagram ?? simulated },
    async close() {
      await Promise.all([youtube.close(), instagram?.close()]);
    },
  };
}
