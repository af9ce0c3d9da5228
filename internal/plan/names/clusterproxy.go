package names

// ProxyIdentities names the Secret that says who each peer is. NetBird's own operator kept its token under this name.
func ProxyIdentities(proxy string) string { return fitObject("clusterproxy-" + proxy) }

// ProxyRequests names the Secret through which a proxy's pods ask for a new listing.
func ProxyRequests(proxy string) string { return fitObject("clusterproxy-" + proxy + "-requests") }
